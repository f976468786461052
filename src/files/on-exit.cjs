// Takes the place of signal-exit, which the lock library uses, in the bundles. That package takes over the signals of
// its process, which inside Pi are not ours, and makes a file size limit fatal. A lock that a signal leaves expires.
module.exports = (listener) => process.once("exit", listener);
