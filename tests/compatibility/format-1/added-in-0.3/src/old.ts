// @ts-ignore
export const a = 1;
