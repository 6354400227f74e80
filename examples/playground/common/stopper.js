// Stops the router in a worker. A busy worker gets no messages, and shared memory needs headers that a plain server
// does not send. So the page gives it the address of a blob, and says "stop" by revoking that.

const POLL_MILLISECONDS = 40;

export const newToken = () => URL.createObjectURL(new Blob());

/** @param {string} token */
export const revoke = (token) => URL.revokeObjectURL(token);

/** The router's option `cancel`, in the worker. @param {string} token */
export function cancelOf(token) {
  let [isRevoked, due] = [false, 0];
  return {
    get aborted() {
      if (isRevoked || performance.now() < due) return isRevoked;
      try {
        const request = new XMLHttpRequest();
        request.open("GET", token, false);
        request.send();
      } catch {
        isRevoked = true;
      }
      due = performance.now() + POLL_MILLISECONDS;
      return isRevoked;
    },
  };
}
