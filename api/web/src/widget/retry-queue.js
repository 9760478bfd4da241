/** @import { RequestError, Job } from "./types.js" */

const MAX_ATTEMPTS = 9;
// A retryable failure is not shown to the user until one of these limits is exceeded.
const SILENT_FAILURE_COUNT = 2;
const MAX_SILENT_DELAY_SECONDS = 5;

const sleep = (/** @type {number} */ seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** Runs jobs and retries them with exponential backoff. A new job replaces the one with the same key. */
export class RetryQueue {
  /** @type {Map<unknown, { job: Job, hasFailed?: boolean }>} */
  pendingJobs = new Map();

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** @param {unknown} jobKey @param {Job} job */
  async run(jobKey, job) {
    const entry = { job, hasFailed: false };
    const isLatest = () => this.pendingJobs.get(jobKey) === entry;
    this.pendingJobs.set(jobKey, entry);
    for (let attempt = 0; attempt < MAX_ATTEMPTS && isLatest(); attempt++) {
      try {
        this.onChange();
        await job();
        if (isLatest()) this.pendingJobs.delete(jobKey);
        this.onChange();
      } catch (error) {
        if (!isLatest()) return;
        console.warn("Thumbnote:", error);
        const { code, retryAfter = 0 } = /** @type {RequestError} */ (error);
        entry.hasFailed = !!code || attempt >= SILENT_FAILURE_COUNT || retryAfter > MAX_SILENT_DELAY_SECONDS;
        this.onChange();
        if (code) return;
        await sleep(Math.max(retryAfter, 2 ** attempt / 2) * (1 + Math.random() / 4));
      }
    }
  }

  retryFailed() {
    for (const [jobKey, { job, hasFailed }] of this.pendingJobs) if (hasFailed) this.run(jobKey, job);
  }
}
