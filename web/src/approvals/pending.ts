export function usePendingCount(): number {
  return 0;
}
