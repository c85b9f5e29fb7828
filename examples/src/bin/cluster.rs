//! Scripts, transactions and batches on a throw-away cluster of three primaries.

use redis::AsyncTypedCommands;
use redis_script::batch;
use redis_script_examples::{delete_both, vote};
use test_servers::{Cluster, Program};

#[tokio::main]
async fn main() -> redis::RedisResult<()> {
    let cluster = Cluster::start(&Program::newest());
    let mut con = cluster.client().get_async_connection().await?;

    // The hash tag `{cart:7}` puts both keys in one slot.
    let (items, total) = ("{cart:7}:items", "{cart:7}:total");
    con.mset(&[(items, 2), (total, 30)]).await?;
    println!("the script deleted {}", delete_both(items, total).invoke_async(&mut con).await?);

    con.mset(&[(items, 2), (total, 30)]).await?;
    let transaction = batch((redis::Cmd::del(items), redis::Cmd::del(total))).atomic();
    let (first, second) = transaction.invoke_async(&mut con).await?;
    println!("the transaction deleted {:?} and {:?}", first?, second?);

    if let Err(refusal) = delete_both("k1", "k2").invoke_async(&mut con).await {
        println!("refused: {refusal}");
    }

    // Each article has its own slot, and the slots run side by side.
    let votes: Vec<_> = (1..=6).map(|article| vote(1000, article, 1)).collect();
    for (article, reply) in (1..).zip(batch(votes).invoke_async(&mut con).await?) {
        println!("article {article}: {:?}", reply?);
    }
    Ok(())
}
