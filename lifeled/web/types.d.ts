// The types that the page's modules share.

interface Status {
  playing: string;
  is_usual: boolean;
  next: string | null;
  dims_in: number | null;
  size: Pair;
  rows: string[];
  states: number[][] | null;
  run: number;
  generation: number;
  population: number;
  paused: boolean;
  on: boolean;
  text: string | null;
  pattern: string | null;
  soup: string | null;
  rule: string;
  edges: string;
  borrowed: string[];
  table_rule: string;
  table_edges: string;
  speed: number;
  brightness: number;
  colors: string;
  palette: string;
  camera: Camera | null;
  milliamps: number;
  max_milliamps: number | null;
  limiting: boolean;
  night: boolean;
  link: string;
  notice: string | null;
  warning: string | null;
  lesson: Lesson | null;
}

interface Lesson {
  id: string;
  row: number;
  question: string;
  choices: Record<string, string>;
  guess: string | null;
  on_board: boolean;
  answer: LessonAnswer | null;
}

interface LessonAnswer {
  fate: string;
  summary: string;
}

/** The run's population. Each point is the greatest of `stride` generations, and each low the least. */
interface PopulationRecord {
  first: number;
  stride: number;
  points: number[];
  lows: number[];
  peak: number;
  peak_at: number;
}

/** The open plane, in squares `scale` cells wide. `window` is the LEDs' left, top, width and height. */
interface Overview {
  size: Pair;
  scale: number;
  window: number[];
  cells: string;
  unseen: number;
}

interface Camera {
  left: number;
  top: number;
  zoom: number;
  following: boolean;
}

/** One message of the stream. */
interface Sight {
  status: Status;
  settings: Record<string, unknown>;
  light: string;
  neighbors: string[];
  next: string[];
  rule_words: string;
  course: number;
  library: number;
  overview: Overview | null;
  record: PopulationRecord;
  can_undo: boolean;
  can_redo: boolean;
}

/** The answer of api/page. */
interface Choices {
  simulated: boolean;
  rules: Record<string, string>;
  colors: string[];
  palettes: string[];
  scenes: string[];
  token: string | null;
  max_upload_bytes: number;
}

interface TimetableEntry {
  days?: string | string[];
  hours?: string;
  brightness?: number | string;
  off?: boolean;
}

interface LibraryEntry {
  name: string;
  title: string;
  kind: string;
  description: string;
  fits: boolean;
  behaves: boolean;
  other_rule: string | null;
  preview: string[];
}

interface Fate {
  fate: string;
  summary: string;
  settles_at: number | null;
}

/** What each GET answers with. */
type Routes = {
  page: Choices;
  fate: Fate;
  "fate/progress": { progress: { generations: number; share: number } | null };
  library: { patterns: LibraryEntry[] };
};

/** A command's answer. `keep` adds `kept`, and `delete` adds `deleted`. */
type Answer = Status & {
  kept?: string;
  deleted?: string;
  doubts?: string[];
  undone?: string;
  remark?: string;
};
/** A refusal, as the server sends it. */
type Complaint = { error?: string; cause?: string; page_fix?: string };

/** x and y, or width and height. */
type Pair = [number, number];
type Context = CanvasRenderingContext2D;
