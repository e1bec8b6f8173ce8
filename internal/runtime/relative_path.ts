import { isAbsolute, relative, sep } from "node:path";

/** The way from a folder to a path, with slashes on every system. */
export function relativePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}

/** Whether a path is a folder's own, or that of something under it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
