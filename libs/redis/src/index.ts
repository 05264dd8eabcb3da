export { RedisConnection } from './redis-connection.js';
export { SharedRedis } from './shared-redis.js';
