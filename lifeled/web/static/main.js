// Each module attaches itself to its part of the page. None of them knows the rules of Life.

import { stayConnected } from "./stream.js";
import "./board.js";
import "./drawing.js";
import "./camera.js";
import "./remote.js";
import "./settings.js";
import "./timetable.js";
import "./graph.js";
import "./fate.js";
import "./library.js";
import "./files.js";
import "./lesson.js";
import "./class.js";
import "./views.js";
import "./keys.js";

stayConnected();
