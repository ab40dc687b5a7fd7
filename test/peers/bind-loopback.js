// Loaded before the conformance suite, whose servers would listen on every interface. Giving `listen` a host would make
// it asynchronous, and the suite reads the port at once. So the address is changed one step further in.
import { Server } from 'node:net';

const { _listen2: bind } = Server.prototype;
Server.prototype._listen2 = function (_address, port, _family, ...rest) {
  return bind.call(this, '127.0.0.1', port, 4, ...rest);
};
