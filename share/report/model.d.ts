// The JSON in the page, as src/report writes it. Names are values and never keys, so a
// shader or an axis may be called anything. Program and script ship in one file, and always agree.

/** The index of a value for each axis. */
type Point = number[];
/** An index into `Model.files`, and a line; 0 if that is unknown. */
type Place = [number, number];
/** An index into `Packed.tables`. */
type TableIndex = number;

/** Some permutations of one shader. `condition` is an index into `Model.conditions`. */
interface Reach { count?: number; condition?: number; example?: Point }

interface Axis { name: string; oneOf: boolean; values: (string | null)[]; constant?: { id: number; values: number[] } }
interface Holding { kind: string; text: string }
interface Placement { slot: number; format: string; channels: number }
interface Channel { holdings: (Holding & Reach)[]; total: number }
interface Target { name: string; when: string | null; placements: Placement[]; channels: Channel[] }

interface Result {
  name: string; claim: string; when: string | null; place?: Place;
  verdict: "proved" | "violated" | "unknown" | "skipped";
  checked: number; failing: number;
  /** 1 where it holds, 2 where it fails. */
  table: TableIndex;
}

interface Shader {
  name: string; stage: string; entry: string; place?: Place; targets: string[];
  axes: Axis[]; first: Point;
  valid: number; permutations: number; failed: number; sources: number; modules: number;
  results?: Result[]; layout?: { name: string; targets: Target[] };
  costs: { axis: number; factor: number; left: number[] }[]; costsAreExact: boolean;
  /** Indices into `Model.macros`, of the first of `macroCount`. */
  macros: number[]; macroCount: number;
  /** Macros that #if tests in a permutation that breaks a contract; the table is 1 in those. */
  suspects: { macro: number; isDerived: boolean; table: TableIndex }[]; suspectCount: number;
}

interface Problem extends Reach {
  kind: "compile" | "contract" | "lint" | "warning"; rule: string | null; message: string;
  place?: Place; shader?: number; notes: { message: string; place?: Place }[];
  /** 1 in the permutations that have it; absent for lint. */
  table?: TableIndex;
}

interface Macro {
  name: string; values: ({ text: string | null } & Reach)[]; valueCount: number; table: TableIndex;
  links: ({ kind: string; depth: number; text: string; place?: Place } & Reach)[]; linkCount: number;
}

interface Picture {
  shader: number; point: Point;
  /** Indices into the shader's results. */
  breaks: number[];
  /** Indices into `Model.images`, for rgb, r, g, b and a. An unwritten target has none. */
  targets: { name: string; views: (number | null)[] }[];
}

interface Model {
  version: string; manifest: string; shaders: Shader[]; problems: Problem[]; macros: Macro[];
  totals: Record<"permutations" | "failed" | "sources" | "modules" | "errors" | "warnings" |
    "problemsLeftOut" | "manifestShaders" | "sourcesWithoutCode" | "codeBudget", number>;
  /** null stands for one that is too long. */
  conditions: (string | null)[];
  largest: ({ shader: number; size: number; tokens: number } & Reach)[];
  files: { name: string; excerpts: { first: number; lines: string[] }[] }[];
  /** Absent with --no-pictures. */
  pictures?: Picture[]; pictureFailures?: { shader: number; reason: string }[]; picturesAreCut?: boolean;
  /** PNG files, in base64. */
  images: string[];
}

type Language = "hlsl" | "glsl" | "msl";

/** A distinct source. `code` has indices into `Packed.texts`, and is absent past the budget. */
interface SourceClass { count: number; built: boolean; size: number; code?: Partial<Record<Language, number>> }

interface Requirement {
  text: string; place?: Place;
  /** 1 where it is broken. The macros' tables cover only those permutations. */
  table: TableIndex;
  macros: { name: string; values: (string | null)[]; table: TableIndex }[];
}

/** What only the picker needs. Unless it says otherwise, a table gives 1 + an index, or 0 for none. */
interface Packed {
  /** The words of src/cond/table.h, and then the root. */
  tables: number[][];
  shaders: {
    /** Gives a `Leaf`. */
    table: TableIndex; classes: SourceClass[]; requirements: Requirement[];
    targets?: { table: TableIndex; channels: { table: TableIndex; holdings: Holding[] }[] }[];
  }[];
  /** A text is the steps from the index of one line to that of the next. */
  lines: string[]; texts: number[][];
}

interface Choice { shader: number; point: Point; language: Language }
