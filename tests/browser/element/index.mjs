// The element's suite, which a file of tests runs for each thread.
import './api.mjs';
import './bodies.mjs';
import './clock.mjs';
import './display.mjs';
import './effects.mjs';
import './floats.mjs';
import './gauge.mjs';
import './guest.mjs';
import './lifecycle.mjs';
import './loading.mjs';
import './media.mjs';
import './motion.mjs';
import './obstacles.mjs';
import './pointer.mjs';
import './threads.mjs';
