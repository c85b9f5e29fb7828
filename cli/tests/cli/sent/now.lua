local now = redis.call('TIME')[1]
