// A batched bridge as a careful Node programmer would write it: several loops that each take a batch, store
// it and acknowledge it, in one transaction where source and destination are the same server.
//
// usage: bridge.js FROM_URL FROM_NAME TO_URL TO_NAME
// It runs until the source is empty, then prints what that cost.
import { Redis } from "ioredis";
import { PgBoss } from "pg-boss";

/**
 * @typedef {object} Batch
 * @property {string[]} bodies
 * @property {(to?: string) => Promise<unknown>} ack With `to`, also stores the bodies there.
 *
 * @typedef {object} Client One loop's use of a broker.
 * @property {(name: string) => Promise<unknown>} create
 * @property {(name: string) => Promise<Batch>} take
 * @property {(name: string, bodies: string[]) => Promise<unknown>} put
 */

/** @type {(url: string, consumer: string) => Promise<Client>} */
async function connectRedis(url, consumer) {
  const redis = new Redis(url, { protocol: 2 });
  await redis.ping();
  /** @type {(name: string, bodies: string[], commands: ReturnType<Redis["multi"]>) => Promise<unknown>} */
  const add = (name, bodies, commands) => {
    for (const body of bodies) commands.xadd(name, "*", "_payload", body);
    return commands.exec();
  };
  return {
    create: (name) =>
      redis.xgroup("CREATE", name, "r", "0", "MKSTREAM").catch((error) => {
        if (!error.message.startsWith("BUSYGROUP")) throw error;
      }),
    put: (name, bodies) => add(name, bodies, redis.pipeline()),
    async take(name) {
      const streams = /** @type {[string, [string, string[]][]][] | null} */ (
        await redis.xreadgroup("GROUP", "r", consumer, "COUNT", 500, "STREAMS", name, ">")
      );
      const entries = streams?.[0][1] ?? [];
      const ids = entries.map(([id]) => id);
      const bodies = entries.map(([, fields]) => fields[1]);
      return {
        bodies,
        ack: (to) =>
          to ? add(to, bodies, redis.multi().xack(name, "r", ...ids)) : redis.xack(name, "r", ...ids),
      };
    },
  };
}

/** @type {(url: string) => Promise<Client>} */
async function connectBoss(url) {
  const boss = await new PgBoss({ connectionString: url, supervise: false, schedule: false }).start();
  return {
    create: (name) => boss.createQueue(name, { partition: true }),
    put: (name, bodies) =>
      boss.insert(
        name,
        bodies.map((body) => ({ data: JSON.parse(body) })),
      ),
    async take(name) {
      const jobs = await boss.fetch(name, { batchSize: 1000 });
      const ids = jobs.map((job) => job.id);
      return {
        bodies: jobs.map((job) => JSON.stringify(job.data)),
        async ack(to) {
          const transaction = to && (await boss.getDb().beginTransaction?.());
          if (!transaction) return boss.complete(name, ids);
          const outputs = jobs.map((job) => ({ data: /** @type {object} */ (job.data) }));
          await boss.insert(to, outputs, { db: transaction.db });
          await boss.complete(name, ids, null, { db: transaction.db });
          return transaction.commit();
        },
      };
    },
  };
}

/** @type {(url: string) => Promise<Client>} */
async function connectQueen(url) {
  /** @type {(path: string, body?: object) => Promise<any>} */
  const call = async (path, body) => {
    const post = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    const response = await fetch(`${url.replace(/\/$/, "")}/api/v1/${path}`, body && post);
    const text = await response.text();
    if (!response.ok || text.includes('"success":false')) throw new Error(`${path}: ${text.slice(0, 500)}`);
    return text && JSON.parse(text);
  };
  /** @type {(queue: string, payload: {key?: string}) => object} */
  const item = (queue, payload) => ({ queue, partition: payload.key, payload });
  return {
    create: (queue) => call("configure", { queue, options: {} }),
    put: (name, bodies) => call("push", { items: bodies.map((body) => item(name, JSON.parse(body))) }),
    async take(name) {
      // Waiting, because an empty pop can also mean that the server has yet to notice a push.
      const query = "consumerGroup=r&subscriptionMode=all&batch=500&partitions=10&wait=true&timeout=500";
      /** @type {{transactionId: string, partitionId: string, leaseId: string, data: object}[]} */
      const messages = (await call(`pop/queue/${name}?${query}`)).messages ?? [];
      const acks = messages.map(({ transactionId, partitionId, leaseId }) => ({
        type: "ack",
        consumerGroup: "r",
        status: "completed",
        transactionId,
        partitionId,
        leaseId,
      }));
      return {
        bodies: messages.map(({ data }) => JSON.stringify(data)),
        ack: (to) =>
          to
            ? call("transaction", {
                operations: [...acks, { type: "push", items: messages.map(({ data }) => item(to, data)) }],
              })
            : call("ack/batch", { consumerGroup: "r", acknowledgments: acks }),
      };
    },
  };
}

/** @type {(url: string, consumer: string) => Promise<Client>} */
function connect(url, consumer) {
  if (url.startsWith("redis")) return connectRedis(url, consumer);
  return url.startsWith("postgres") ? connectBoss(url) : connectQueen(url);
}

const [fromUrl, from, toUrl, to] = process.argv.slice(2);
const loopCount = fromUrl.startsWith("redis") && fromUrl === toUrl ? 2 : 4;
/** @type {[Client, Client][]} */
const loops = [];
while (loops.length < loopCount) {
  const source = await connect(fromUrl, `loop-${loops.length}`);
  loops.push([source, fromUrl === toUrl ? source : await connect(toUrl, "")]);
}
await loops[0][0].create(from);
await loops[0][1].create(to);

const cpuBefore = process.cpuUsage();
const start = performance.now();
let end = start;
await Promise.all(
  loops.map(async ([source, destination]) => {
    for (let batch = await source.take(from); batch.bodies.length > 0; batch = await source.take(from)) {
      if (source !== destination) await destination.put(to, batch.bodies);
      await batch.ack(source === destination ? to : undefined);
      end = performance.now();
    }
  }),
);
const { user, system } = process.cpuUsage(cpuBefore);
const peak_bytes = process.resourceUsage().maxRSS * 1024;
console.log(
  JSON.stringify({ micros: Math.round((end - start) * 1000), cpu_micros: user + system, peak_bytes }),
);
process.exit(0);
