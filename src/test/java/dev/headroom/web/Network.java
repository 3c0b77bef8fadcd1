package dev.headroom.web;

/**
 * Makes the open page's calls fail or hang, in any browser. It lasts until {@link #mend}, or until the page is
 * reloaded.
 */
record Network(Browser browser) {
    private static final String FAULTS = """
            window.network ??= (() => {
              const network = { fault: null, held: [], timers: [] };
              const realFetch = fetch;
              const hold = (go) => network.held.push(go);
              window.fetch = (url, options) => {
                if (!network.fault || !url.includes(network.part)) return realFetch(url, options);
                if (network.fault === 'refuse') return Promise.reject(new TypeError('Refused by the test'));
                return new Promise((resolve, reject) => {
                  options.signal.addEventListener('abort', () => reject(options.signal.reason));
                  hold(() => realFetch(url, options).then(resolve, reject));
                });
              };
              const realTimeout = AbortSignal.timeout.bind(AbortSignal);
              AbortSignal.timeout = (millis) => {
                const early = new AbortController();
                if (network.fault) network.timers.push(early);
                return AbortSignal.any([realTimeout(millis), early.signal]);
              };
              const realSend = XMLHttpRequest.prototype.send;
              XMLHttpRequest.prototype.send = function (body) {
                if (network.fault !== 'stallUploads') return realSend.call(this, body);
                this.upload.dispatchEvent(new ProgressEvent('progress', { loaded: 1, total: 4 }));
                let isAborted = false;
                this.abort = () => (isAborted = this.dispatchEvent(new ProgressEvent('abort')));
                hold(() => isAborted || realSend.call(this, body));
              };
              return network;
            })();
            Object.assign(network, { fault: arguments[0], part: arguments[1] });""";

    /** As a stopped service does, for the addresses that have this part. */
    void refuse(String part) {
        browser.run(FAULTS, "refuse", part);
    }

    /** As a frozen one does. */
    void hang(String part) {
        browser.run(FAULTS, "hang", part);
    }

    /** Each stops at a quarter. */
    void stallUploads() {
        browser.run(FAULTS, "stallUploads", "no address has this");
    }

    /** Lets the time run out for the calls that hang, if they have set any. */
    void passDeadlines() {
        browser.run("network.timers.splice(0).forEach((timer) => timer.abort())");
    }

    /** What was held up goes on. */
    void mend() {
        browser.run("if (window.network) { network.fault = null; network.held.splice(0).forEach((go) => go()); }");
    }
}
