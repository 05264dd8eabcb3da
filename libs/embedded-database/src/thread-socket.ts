import { Duplex } from 'node:stream';
import { MessageChannel, type MessagePort, type Worker } from 'node:worker_threads';

/**
 * What `pg` takes for a socket, leading to the database's thread. PGlite needs whole protocol messages,
 * and gets them because each write of `pg` is one.
 */
export class ThreadSocket extends Duplex {
  private readonly port: MessagePort;

  constructor(thread: Worker) {
    super();
    const { port1, port2 } = new MessageChannel();
    thread.postMessage(port2, [port2]);
    this.port = port1
      .on('message', (reply: Uint8Array) => this.push(Buffer.from(reply.buffer)))
      .on('close', () => this.destroy());
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'));
  }

  setNoDelay(): void {}

  ref(): void {}

  override _read(): void {}

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    // A copy of its own: a Buffer may be a slice of a larger one, which would be sent whole.
    const request = new Uint8Array(Buffer.concat(writes.map(({ chunk }) => chunk)));
    this.port.postMessage(request, [request.buffer]);
    done();
  }

  override _final(done: () => void): void {
    this.port.close();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.port.close();
    done(error);
  }
}
