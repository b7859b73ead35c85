// A live stream from the server, for the table's page and for a guest's.

export const SILENCE_MS = 8000; // the server repeats itself every 2 seconds

export const pauseBeforeRetry = () => new Promise((resolve) => setTimeout(resolve, 1000));

// Calls `show` with the newest message. Resolves when the stream has ended, with whether its last said why.
/** @type {(path: string, token: string, show: (message: any) => void) => Promise<boolean>} */
export function watch(path, token, show) {
  const address = new URL(path, location.href).href.replace(/^http/, "ws");
  const socket = new WebSocket(address, token ? ["lifeled", `token.${token}`] : ["lifeled"]);
  let newest = "null"; // as JSON, which is only parsed if it is shown
  let unanswered = 0;
  let heardAt = performance.now();
  let frame = 0;

  // A hidden page has no animation frames, so it asks for nothing and costs nothing.
  function showNewest() {
    heardAt = performance.now();
    for (; unanswered > 0; unanswered -= 1) socket.send("");
    show(JSON.parse(newest));
  }

  return new Promise((resolve) => {
    const silence = setInterval(() => !unanswered && performance.now() - heardAt > SILENCE_MS && end(), 1000);
    function end() {
      clearInterval(silence);
      cancelAnimationFrame(frame);
      socket.onmessage = socket.onclose = null;
      socket.close();
      const last = JSON.parse(newest);
      if (last?.error) show(last);
      resolve(Boolean(last?.error));
    }
    socket.onclose = end;
    socket.onmessage = ({ data }) => {
      newest = data;
      unanswered += 1;
      if (data.startsWith('{"error"')) end();
      else if (unanswered === 1) frame = requestAnimationFrame(showNewest);
    };
  });
}
