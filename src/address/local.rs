//! Which hosts lie on the caller's own machine or network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::url::Url;

impl Url {
    pub fn is_loopback(&self) -> bool {
        let host = self.host();
        is_localhost(host) || ip_of(host).is_some_and(|ip| ip.to_canonical().is_loopback())
    }

    pub fn is_local(&self) -> bool {
        let host = self.host();
        match ip_of(host) {
            Some(IpAddr::V4(ip)) => is_local_v4(ip),
            Some(IpAddr::V6(ip)) => is_local_v6(ip),
            None => is_localhost(host),
        }
    }
}

fn is_localhost(host: &str) -> bool {
    let name = host.trim_end_matches('.');
    name == "localhost" || name.ends_with(".localhost")
}

/// The URL parser has already turned octal, hexadecimal and short forms into the usual one.
fn ip_of(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

fn is_local_v4(ip: Ipv4Addr) -> bool {
    // 0.0.0.0 reaches this machine; 100.64.0.0/10 holds carriers' and clouds' private networks.
    let is_unrouted = matches!(ip.octets(), [0, ..] | [100, 64..=127, ..] | [198, 18 | 19, ..] | [192, 0, 0, _]);
    is_unrouted || ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_broadcast() || ip.is_multicast()
}

fn is_local_v6(ip: Ipv6Addr) -> bool {
    let embeds_local = |high: u16, low: u16| is_local_v4((u32::from(high) << 16 | u32::from(low)).into());
    match ip.segments() {
        // The compatible (which covers :: and ::1), mapped, translated, NAT64 and 6to4 forms of IPv4.
        [0, 0, 0, 0, 0, 0 | 0xffff, high, low]
        | [0, 0, 0, 0, 0xffff, 0, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => embeds_local(high, low),
        // Local NAT64; then unique-local; then link-local, site-local and multicast.
        [0x64, 0xff9b, 1, ..] | [0xfc00..=0xfdff | 0xfe80..=0xffff, ..] => true,
        _ => false,
    }
}
