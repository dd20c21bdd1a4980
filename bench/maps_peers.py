"""The Python peers of maps.py, each set to do what treeatlas does."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.cluster import hierarchy
from scipy.linalg.blas import dsymv
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.spatial.distance import squareform

Array = Any
PYTHON_PEERS = ("kmedoids", "openTSNE", "scikit-learn", "scikit-bio", "SciPy", "fastcluster")
K = 5
STARTS = 3


def diffusion_map(matrix: Array) -> Array:
    kernel = np.exp(matrix**2 / (-2 * np.median(squareform(matrix, checks=False)) ** 2))
    roots = np.sqrt(kernel.sum(axis=1))
    values, vectors = eigsh(kernel / roots / roots[:, None], 3, which="LA")
    return (vectors * values / roots[:, None])[:, 1::-1]


def principal_coordinates(matrix: Array) -> Array:
    """The centring is applied to each vector, which is quicker than centring the matrix."""
    squares = np.square(matrix)

    def product(vector: Array) -> Array:
        found = dsymv(-0.5, squares.T, vector - vector.mean())
        return found - found.mean()

    values, vectors = eigsh(
        LinearOperator(matrix.shape, product, dtype=float), 2, which="LA", tol=1e-10
    )
    return (vectors * np.sqrt(values))[:, ::-1]


def scikit_bio_job(task: str, matrix: Array) -> Callable[[], Array]:
    from skbio.binaries import available
    from skbio.stats.distance import DistanceMatrix, permanova
    from skbio.stats.ordination import pcoa

    if not available():
        raise ImportError("scikit-bio is only at its fastest with scikit-bio-binaries")
    distances = DistanceMatrix(matrix, validate=False)
    if task == "pcoa":
        return lambda: pcoa(distances, "fsvd", 2).samples
    groups = np.arange(len(matrix)) % int(task.removeprefix("permanova-"))
    return lambda: permanova(distances, groups)["test statistic"]


def scikit_learn_job(task: str, matrix: Array) -> Callable[[], Array]:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import KernelPCA
    from sklearn.manifold import SpectralEmbedding

    def eigenmap(axes: int, neighbours: int) -> Array:
        graph = "precomputed_nearest_neighbors"
        return SpectralEmbedding(axes, affinity=graph, n_neighbors=neighbours).fit_transform(matrix)

    def principal_axes() -> Array:
        scaling = KernelPCA(12, kernel="precomputed", eigen_solver="arpack", copy_X=False)
        return scaling.fit_transform(matrix**2 / -2)

    def cost(axes: Array) -> float:
        return float(KMeans(K, n_init=STARTS, random_state=1).fit(axes).inertia_)

    return {
        "kmeans": lambda: cost(principal_axes()),
        "spectral": lambda: cost(eigenmap(K, 10)),
        "laplacian": lambda: eigenmap(2, 50),
    }[task]


def peer_job(task: str, peer: str, matrix: Array, threads: int) -> Callable[[], Array]:
    """What is to be timed. It gives a map's places or a clustering's cost."""
    if peer == "scikit-learn":
        return scikit_learn_job(task, matrix)
    if peer == "scikit-bio":
        return scikit_bio_job(task, matrix)
    if peer == "kmedoids":
        from kmedoids import fasterpam

        return lambda: min(
            fasterpam(matrix, K, random_state=i, n_cpu=threads).loss for i in range(STARTS)
        )
    if peer == "openTSNE":
        from openTSNE import TSNE

        tsne = TSNE(metric="precomputed", initialization="spectral", n_jobs=threads)
        return lambda: tsne.fit(matrix)
    if task == "pcoa":
        return lambda: principal_coordinates(matrix)
    if task == "diffusion":
        return lambda: diffusion_map(matrix)
    linkage, pairs = hierarchy.linkage, squareform(matrix)
    if peer == "fastcluster":
        import fastcluster

        linkage = fastcluster.linkage
    return lambda: linkage(pairs, task)[-K, 2]
