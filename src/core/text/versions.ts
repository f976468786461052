/** For `sort`. Digits count as numbers, so 2.1.9 comes before 2.1.10. */
export const compareVersions = (a: string, b: string): number => a.localeCompare(b, "en", { numeric: true });
