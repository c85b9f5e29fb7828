//! A shop's types and scripts.

use std::time::SystemTime;

use redis_script::{Arg, FromReply, Millis, redis_script};

/// An item's number.
#[derive(Clone, Copy, Debug, Arg)]
pub struct ItemId(pub u64);

/// How an order travels.
#[derive(Clone, Copy, Debug, Arg, FromReply)]
#[script(rename_all = "snake_case")]
pub enum Delivery {
    /// Lua sees `'standard'`.
    Standard,
    /// Lua sees `'next_day'`.
    NextDay,
}

/// A piece that is kept for a cart, as its hash has it.
#[derive(Debug, FromReply)]
pub struct Hold {
    /// What the customer chose.
    pub delivery: Delivery,
    /// When the piece is for sale again.
    pub expires: Millis<SystemTime>,
}

#[redis_script("scripts/reserve.lua", cluster, checks = 2)]
pub fn reserve();

#[redis_script("scripts/find_hold.lua", cluster, checks = 2)]
pub fn find_hold();
