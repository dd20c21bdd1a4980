// What the page's scripts use of plotly.js, of the browser and of the embedded JSON.

declare const Plotly: {
  newPlot(id: string, traces: object[], layout: object, config: object): Promise<unknown>;
  purge(id: string): void;
  restyle(id: string, change: object): Promise<unknown>;
  toImage(figure: object, options: object): Promise<string>;
};

declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: "gzip" | "deflate");
}

type Cell = string | number | null;
type Axis = (number | null)[];

interface Trace {
  name?: string;
  type?: string;
  mode?: string;
  x?: Cell[];
  y?: Cell[];
  text?: string[];
  /** For each point, the name of its series, if the trace mixes several. */
  customdata?: string[];
  xaxis?: string;
  [other: string]: unknown;
}

interface PickedPoint { curveNumber: number; pointNumber: number }
interface PlotElement extends HTMLElement {
  data: Trace[];
  layout: object;
  on(event: string, action: (event?: { points: PickedPoint[]; curveNumber?: number }) => unknown): void;
}

interface Series {
  name: string;
  kind: "points" | "stars" | "crosses" | "line" | "dashes" | "area";
  colour: number;
  opacity: number;
  x: Axis;
  y: Axis;
  labels: string[];
  sizes: number[];
}

interface Figure {
  name: string;
  title: string;
  caption: string;
  xTitle: string;
  yTitle: string;
  oneScale: boolean;
  series: Series[];
  notes: { x: number; y: number; text: string; above: boolean }[];
  /** A tree has this in place of series. */
  svg?: string;
}

/** Groups, or else numbers, for each tree. */
interface Colouring {
  name: string;
  levels?: string[];
  of?: ArrayLike<number>;
  outliers?: boolean;
  /** The levels from this one on are grey, and lie under the others. */
  firstGrey?: number;
  values?: Axis;
}

interface AtlasMap {
  name: string;
  axes: Axis[];
  /** What the first axes show; each may be empty. */
  meanings?: string[];
  /** The fit in three dimensions, if that is not the first three axes. */
  solid?: Axis[];
  links: number[][];
  /** Trustworthiness and continuity of the first axes ("3"), or of two of them ("0,2"). */
  quality: Record<string, number[]>;
  estimated?: boolean;
  backdrop?: Figure;
}

interface Atlas {
  taxa: string[];
  newickLabels: string[];
  /** Distinct trees, with numbers for taxa. */
  newicks: string[];
  lengths: "exact" | "rounded" | "dropped";
  rooted: boolean;
  /** The trees are rooted, and their lengths are times. */
  dated: boolean;
  /** Splits for a consensus, if the trees' taxa differ. */
  candidates: number[][] | null;
  /** For each tree. */
  names: string[];
  newickOf: number[];
  pointOf: number[];
  weights: number[];
  colourings: Colouring[];
  /** None, or one for each group of the first colouring. */
  centres: { name: string; newick: string }[];
  maps: AtlasMap[];
  remark: string;
  /** For the command's own script. */
  addition: unknown;
  figures: Figure[];
  tables: { title: string; columns: string[]; cells: Cell[][] }[];
  clades: { taxa: number[]; frequencies: Axis }[];
  cladeGroups: string[];
}

/** The root's parent, and an inner node's taxon, are -1. */
interface TreeNode {
  parent: number;
  taxon: number;
  length: number;
  support?: number;
  /** Of its age, from the younger end. */
  interval?: number[];
}
interface Digest { splits: Float64Array; has: Uint8Array; total: number; leaves: number }
interface Supported { side: number[]; support: number }
interface TreeGroup {
  name: string;
  trees: number[];
  isSelection?: boolean;
  isCentre?: boolean;
  consensus?: TreeNode[];
}

interface MarkerGroup {
  name: string;
  /** It lies under the others. */
  isGrey: boolean;
  /** For each marker. */
  points: number[];
  trees: number[][];
  weights: number[];
  look: { color: string | number[]; symbol: string };
}
interface Marker {
  group: MarkerGroup;
  point: number;
  trees: number[];
  color: string | number;
  weight: number;
  /** Its width in pixels. */
  size: number;
  /** Another group has a marker in the same place. */
  isShared: boolean;
  /** Its place in the order of drawing, among those of its size. */
  turn: number;
}
interface Panel { x: Axis; y: Axis; axes: { xaxis?: string; yaxis?: string }; isFirst: boolean }
interface View { panels: Panel[]; quality: string; layout: Record<string, unknown> }

/** SVG attributes. */
type Look = Record<string, string | number>;

/** A node of a drawing, in which parents come before their children. */
interface DrawnNode {
  /** -1 at the root. */
  parent: number;
  /** Only a tip has one. */
  label?: string;
  length?: number;
  /** In a tree without lengths, the least length of the edge above it. The default is 1. */
  steps?: number;
  interval?: number[];
  /** A short text by the edge above it, such as its support. */
  note?: string;
  /** Of the edge above it, of the line that joins its children, of its label and of its note. */
  edge?: Look;
  fork?: Look;
  text?: Look;
  noteLook?: Look;
}

/** For each node: its row, those of its first and last child, and its depth from the root. */
interface TreeLayout {
  row: number[];
  top: number[];
  bottom: number[];
  depth: number[];
  rows: number;
  reach: number;
  hasLengths: boolean;
}

/** Rows that are too narrow have no text. */
interface TreePicture { picture: SVGElement; x: number[]; y: number[]; hasText: boolean }
