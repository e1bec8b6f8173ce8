/** The release. A test keeps it in step with the manifests. */
export const VERSION = "0.1.0";
