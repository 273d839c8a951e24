// @ts-ignore
export const b = 2;
