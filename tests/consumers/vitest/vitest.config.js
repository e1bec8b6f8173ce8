const project = (name, include, setUp) => ({
  test: { name, include: [include], setupFiles: [setUp] },
});

export default {
  test: {
    projects: [
      project("main", "*.test.js", "./setup.js"),
      project("options", "options/*.test.js", "@rehearse/kit/register"),
      project("cases", "cases/adapter.case.js", "./setup.js"),
      project("adapter", "cases/leftovers.case.js", "./setup.js"),
      project("register", "cases/leftovers.case.js", "@rehearse/kit/register"),
    ],
  },
};
