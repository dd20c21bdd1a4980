// What the page's scripts use of plotly.js, of the browser and of the embedded JSON.

declare const Plotly: {
  newPlot(id: string, traces: object[], layout: object, config: object): Promise<unknown>;
};

declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: "gzip");
}

interface Exploration {
  outliers: number[];
  clusters: { k: number; sizes: number[]; shares: number[]; consensus: string[] };
  map: { trustworthiness: number[]; continuity: number[] };
}

interface MapTable {
  first_tree: string[];
  trees: number[];
  share: number[];
  spanning_tree_neighbour: (number | null)[];
  cluster: number[];
  axis1: number[];
  axis2?: number[];
}

interface View {
  kind: "triangle" | "four-leaf" | "map";
  labels: string[];
  trustworthiness: number | null;
  continuity: number | null;
  regions?: (number | null)[][];
}

interface Places {
  x: (number | null)[];
  y: (number | null)[];
}

interface PlacedTrees extends Places {
  tree: string[];
  group: string[];
}

interface Comparison {
  centres: string;
  view: View;
  groups: { name: string; trees: number; variance: number; newick: string }[];
  pairs: { groups: string[]; centroid_distance: number }[];
  centroid_distance: number;
}

interface ComparisonTables {
  trees: PlacedTrees;
  groups: Places;
  bootstrap: { group1: string[]; group2: string[]; distance: number[] };
  distributions?: { group: string[]; from: number[]; to: number[]; share: number[] };
}

interface Classification {
  groups: string[];
  view: View;
  confusion: number[][];
  held_out: PlacedTrees;
  predictions: Partial<Places> & { tree: string[]; predicted: string[]; vote_share: number[] };
}

interface JudgedTree {
  parent: (number | null)[];
  taxon: string[];
  chance_wrong: (number | null)[];
  height: number[];
  height_low: number[];
  height_high: number[];
}

interface ReliabilityTables {
  topology: { mu: number[]; p_wrong: number[] };
  differences: { symmetric_difference: number[]; share: number[] };
  two_leaves: { error: number[]; density: number[] };
  three_leaves: { cherry_error: number[]; root_error: number[]; approximate_density: number[] };
  tree?: JudgedTree;
}

interface Line { name: string; x: (number | null)[]; y: (number | null)[] }
interface RankedSample {
  trees: Line;
  mean: Line;
  hull: Line;
  signed_distances: number[];
  drawings: Line[];
}

interface Convergence {
  metric: string;
  trees: number;
  reference: string;
  compared: string[];
  limits: { max_split_difference: number };
  runs: {
    name: string;
    burnin: number;
    trees: number;
    frechet_ess: number;
    min_pseudo_ess: number;
    median_pseudo_ess: number;
    suggested_burnin_percent: number;
  }[];
  map: { trees: number; trustworthiness: number[]; continuity: number[] };
}

interface ConvergenceTables {
  trace: {
    run: string[];
    sample: number[];
    state: (number | null)[];
    burnin: number[];
    distance: number[];
  };
  splits: { taxa: string[]; size: number[]; [frequency: string]: string[] | number[] };
  map: { tree: string[]; run: string[]; time: number[]; axis1: number[]; axis2?: number[] };
}
