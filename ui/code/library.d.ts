// highlight.js is embedded at build time: see mk/ui.mk.
declare module "*.min.js";
