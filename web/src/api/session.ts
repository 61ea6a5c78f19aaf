import { create } from "zustand";
import { persist } from "zustand/middleware";

interface Session {
  /** Never in a cookie: browsers send those to every port of a host, and so to routes. */
  token: string | null;
  /** It follows the address. The stored one is only the default for an address that names none. */
  projectId: string | null;
}

export const useSession = create<Session>()(
  persist((): Session => ({ token: null, projectId: null }), { name: "easel.session" }),
);

export function isSignedInWith(token: string | null): boolean {
  return token !== null && token === useSession.getState().token;
}
