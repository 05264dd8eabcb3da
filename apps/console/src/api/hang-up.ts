import { useEffect, useRef } from 'react';

/** Gives each streamed call its signal, which aborts when the next call starts or the component goes. */
export function useHangUp(): () => AbortSignal {
  const call = useRef<AbortController>(null);
  useEffect(() => () => call.current?.abort(), []);
  return () => {
    call.current?.abort();
    call.current = new AbortController();
    return call.current.signal;
  };
}
