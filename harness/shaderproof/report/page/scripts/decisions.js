// The client of the review server, which owns the decisions and their history. Other tabs receive each new snapshot.

import { CASES_BY_ID, goToCase } from "report/navigation.js";
import { state, updateState } from "report/state.js";

const CONNECTION_ERROR = "The review server is not responding. Run shaderproof review again.";

const token = new URLSearchParams(location.search).get("token");
let channel;

function applySnapshot(review) {
  if (review.revision <= state.review?.revision) return;
  updateState({ review, decisions: new Map(review.decisions) });
}

/** Sends a request, and returns whether it succeeded. A failure sets `state.reviewError`. */
async function sendRequest(path, body) {
  const headers = { Authorization: `Bearer ${token}` };
  const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers };
  const response = await fetch(path, options).catch(() => null);
  if (!response?.ok) {
    updateState({ reviewError: response ? await response.text() : CONNECTION_ERROR });
    return false;
  }
  const review = await response.json();
  applySnapshot(review);
  channel.postMessage(review);
  return true;
}

export const fetchReview = () => sendRequest("state");

async function submitAction(path, body) {
  updateState({ reviewError: "", isSaving: true });
  const isApplied = await sendRequest(path, body);
  if (!isApplied) await fetchReview();
  updateState({ isSaving: false });
  return isApplied;
}

export const isReviewOpen = () => !state.review?.isClosed;

export const isUndecided = (entry) => entry.acceptable && !state.decisions.has(entry.id);

/** Applies `decision` to all of `cases` or none, and returns which. Advances past the current case if it is one. */
export async function decideCases(cases, decision) {
  const { currentCase } = state;
  if (!cases.length || !isReviewOpen()) return false;
  const isApplied = await submitAction("decide", { ids: cases.map(({ id }) => id), decision });
  if (isApplied && state.currentCase === currentCase && cases.includes(currentCase)) {
    goToCase(state.cases.slice(state.cases.indexOf(currentCase)).find(isUndecided) ?? state.cases.find(isUndecided));
  }
  return isApplied;
}

export async function undoLastAction() {
  const action = isReviewOpen() && state.review?.lastAction;
  if (action && (await submitAction("undo", { revision: action.revision }))) {
    goToCase(CASES_BY_ID.get(action.firstCaseId));
  }
}

export const closeReview = () => submitAction("finish", {});

export function connectToServer() {
  channel = new BroadcastChannel(token);
  channel.onmessage = ({ data }) => applySnapshot(data);
  // The channel does not reach another browser.
  addEventListener("focus", () => isReviewOpen() && fetchReview());
  return fetchReview();
}
