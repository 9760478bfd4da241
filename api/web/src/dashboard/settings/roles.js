/** @type {Record<string, { label: string, description: string }>} The values of `ApiKeyRole`. */
const ROLES = {
  VIEWER: { label: "Viewer", description: "reads and exports" },
  REVIEWER: { label: "Reviewer", description: "reads and exports" },
  INGEST: { label: "Ingest", description: "writes, reads nothing" },
  ADMIN: { label: "Admin", description: "everything" },
};

/** @type {[value: string, label: string][]} */
export const ROLE_OPTIONS = Object.entries(ROLES).map(([role, { label, description }]) => [
  role,
  `${label}: ${description}`,
]);

/** @param {string} role */
export const formatRole = (role) => ROLES[role].label;
