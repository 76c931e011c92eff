// The script of every page of the docs.
import { followOutline, workMenus } from './navigation.js';
import { workSearch } from './search/dialog.js';
import { workSnippet } from './snippets/snippet.js';

workMenus();
followOutline();
workSearch();
for (const block of document.querySelectorAll<HTMLElement>('.snippet')) workSnippet(block);
