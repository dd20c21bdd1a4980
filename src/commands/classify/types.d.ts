// What page.js uses of the embedded JSON.

interface Classification {
  groups: string[];
  view: { regions?: (number | null)[][] };
  confusion: number[][];
  predictions: { tree: string[]; predicted: string[]; vote_share: number[] };
}
