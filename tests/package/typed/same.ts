/** Whether two types fit each other, with no `any` at the top of either. */
export type Same<One, Other> = 0 extends 1 & One ? false : [One, Other] extends [Other, One] ? true : false;

/** It compiles only for `true`. */
export declare function holds<_Claim extends true>(): void;
