const adapter = { setupFilesAfterEnv: ["./setup.js"] };
const project = (displayName, files, setUp) => ({
  displayName,
  testMatch: [`<rootDir>/${files}`],
  transform: { "\\.js$": "babel-jest", "\\.ts$": "ts-jest" },
  ...setUp,
});

module.exports = {
  projects: [
    project("main", "*.test.[jt]s", adapter),
    project("cases", "cases/adapter.case.js", adapter),
    project("unawaited", "cases/unawaited.case.js", adapter),
    project("adapter", "cases/leftovers.case.js", adapter),
    project("register", "cases/leftovers.case.js", {
      setupFiles: ["@rehearse/kit/register"],
    }),
  ],
};
