// The part of this untyped package that Keywell uses: exclusive locks that the kernel frees when their
// holder dies. Its version is pinned because 1.6 crashes on Node 20.
declare module 'fs-native-extensions' {
  export function tryLock(fd: number): boolean;
  export function waitForLock(fd: number): Promise<void>;
  export function unlock(fd: number): void;
}
