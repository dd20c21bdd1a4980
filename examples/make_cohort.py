"""Simulate a cohort of tumours, as cohort.maf.gz and cohort.samples.tsv in the current folder.

The patients and their mutations are invented. Each has a trunk of mutations, one to four regions
of a primary tumour, and one to three of a relapse that grew from one cell of it. Chemotherapy adds
mutations to the relapse, and the regions of a relapse are more alike than those of the primary.
The last patient never relapsed.
"""

import gzip
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random

PATIENTS = 17
DEPTH = 120
MAF_HEADER = (
    "Chromosome\tStart_Position\tReference_Allele\tTumor_Seq_Allele2\t"
    "t_ref_count\tt_alt_count\tTumor_Sample_Barcode\n"
)


def samples_of(name: str, treated: bool, relapsed: bool, draw: Random) -> dict[str, list[int]]:
    fresh = count()

    def mutations(least: int, most: int) -> list[int]:
        return list(islice(fresh, draw.randint(least, most)))

    trunk = mutations(25, 60)
    primary = trunk + mutations(2, 10)
    relapse = trunk + (mutations(20, 70) if treated else mutations(2, 14))
    samples = {f"{name}_T{i + 1}": primary + mutations(4, 16) for i in range(draw.randint(1, 4))}
    for i in range(draw.randint(1, 3) if relapsed else 0):
        samples[f"{name}_R{i + 1}"] = relapse + mutations(1, 6)
    return samples


def maf_rows(samples: dict[str, list[int]], draw: Random) -> Iterator[str]:
    sites = [
        (draw.randint(1, 22), draw.randint(10**6, 4 * 10**7), *draw.sample("ACGT", 2))
        for _ in range(1 + max(map(max, samples.values())))
    ]
    for sample, mutations in samples.items():
        for site in sorted(sites[mutation] for mutation in mutations):
            reads = draw.randint(15, 60)
            yield "\t".join(map(str, (*site, DEPTH - reads, reads, sample))) + "\n"


def main() -> None:
    draw = Random(1)
    maf = [MAF_HEADER]
    sheet = ["Sample_ID\tPatient_ID\tSample_Type\tTreatment\n"]
    for number in range(1, PATIENTS + 1):
        name = f"S{number:02}"
        treated = number % 2 == 0
        samples = samples_of(name, treated, number < PATIENTS, draw)
        maf.extend(maf_rows(samples, draw))
        for sample in samples:
            role = "relapse" if "_R" in sample else "primary"
            sheet.append(f"{sample}\t{name}\t{role}\t{'chemotherapy' if treated else 'none'}\n")
    Path("cohort.maf.gz").write_bytes(gzip.compress("".join(maf).encode(), mtime=0))
    Path("cohort.samples.tsv").write_text("".join(sheet), encoding="utf-8")


if __name__ == "__main__":
    main()
