// The types that the page's modules share. A test holds the server's answers to these fields.

interface Status {
  size: Pair;
  rows: string[];
  run: number;
  generation: number;
  population: number;
  paused: boolean;
  pattern: string | null;
  soup: string | null;
  rule: string;
  edges: string;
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
  lesson: Lesson | null;
}

interface Lesson {
  number: number;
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

/** The run's population. Each point is the greatest of `stride` generations. */
interface Census {
  first: number;
  stride: number;
  points: number[];
  peak: number;
  peak_at: number;
}

/** The open plane, cell by cell. `window` is the left, top, width and height of what the LEDs show. */
interface Overview {
  size: Pair;
  window: number[];
  cells: string;
  unseen: number;
}

interface Camera {
  zoom: number;
  following: boolean;
}

/** One message of the stream. */
interface Sight {
  status: Status;
  light: string;
  neighbors: string[];
  next: string[];
  course: number;
  overview: Overview | null;
  census: Census;
  can_undo: boolean;
  can_redo: boolean;
}

/** The answer of api/page. */
interface Choices {
  simulated: boolean;
  rules: Record<string, string>;
  colors: string[];
  palettes: string[];
  max_upload_bytes: number;
  max_drawn_cells: number;
}

interface LibraryEntry {
  name: string;
  title: string;
  kind: string;
  description: string;
  fits: boolean;
  behaves: boolean;
  preview: string[];
}

interface Fate {
  fate: string;
  summary: string;
  settles_at: number | null;
}

/** What each GET answers with. */
type Routes = { page: Choices; fate: Fate; library: { patterns: LibraryEntry[] } };

/** A command's answer. `keep` adds `kept`, and api/touch adds `before`. */
type Answer = Status & { kept?: string; before?: Status };
type Send = (command: string, details?: object) => Promise<Answer>;
type Post = (path: string, body: BodyInit) => Promise<Answer>;

/** x and y, or width and height. */
type Pair = [number, number];
type Context = CanvasRenderingContext2D;
