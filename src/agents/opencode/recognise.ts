/** Whether a file starts like the output of `opencode export`. */
export const isExport = (start: string): boolean => /^\s*\{\s*"info":\s*\{\s*"id":\s*"ses_/.test(start);
