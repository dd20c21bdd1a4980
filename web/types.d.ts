// What the page's scripts use of plotly.js, of the browser and of the embedded JSON.

declare const Plotly: {
  newPlot(id: string, traces: object[], layout: object, config: object): Promise<unknown>;
};

declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: "gzip");
}

interface Exploration {
  version: string;
  command: string;
  seed: number;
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
