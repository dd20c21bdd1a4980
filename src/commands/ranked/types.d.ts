// What page.js uses of the embedded JSON.

interface Line { name: string; x: (number | null)[]; y: (number | null)[] }
interface RankedSample {
  trees: Line;
  mean: Line;
  hull: Line;
  signed_distances: number[];
  drawings: Line[];
}
