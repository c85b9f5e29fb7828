local wait_list, job_id = KEYS[1], ARGV[1]
return redis.call("LPUSH", wait_list, job_id, ARGV[2])
