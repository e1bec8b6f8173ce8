export { readCassette } from "./read_cassette.ts";
