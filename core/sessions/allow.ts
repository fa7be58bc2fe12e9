/** The labels of a permission's choices. Adapters import these too. */
export const ALLOW = "Allow";
export const DENY = "Deny";
export const ALLOW_FOR_SESSION = "Allow for this session";
