// This file is copied into the project, so specifiers resolve through the installed package's `exports`.
export const importFromProject = (specifier) => import(specifier);
