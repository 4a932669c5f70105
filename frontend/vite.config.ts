import { resolve } from "node:path";
import { defineConfig } from "vite";
import { compression } from "vite-plugin-compression2";

// The mode names the app. They build apart, so respondents never download dashboard code.
export default defineConfig(({ mode: app }) => ({
  root: resolve(import.meta.dirname, "src", app),
  base: `/static/${app}/`,
  plugins: [compression({ algorithms: ["gzip"] })],
  worker: { format: "es" },
  build: {
    outDir: resolve(import.meta.dirname, "../app/vicinage/api/static", app),
    emptyOutDir: true,
    chunkSizeWarningLimit: 1200,
  },
}));
