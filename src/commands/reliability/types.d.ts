// What page.js uses of the embedded JSON.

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
