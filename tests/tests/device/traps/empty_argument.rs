//! Guards against empty buffers, slices or work failing, or an empty argument keeping the last launch's contents.

use oxcl::prelude::*;

#[kernel]
fn charge(fees: &[u32], prices: &mut [u32], receipts: &mut [u32]) {
    let i = global_id(0);
    for &fee in fees {
        prices[i] += fee;
    }
    if i < receipts.len() {
        receipts[i] = prices[i];
    }
}

#[test]
fn agrees_with_the_host() -> oxcl::Result<()> {
    let dev = Device::best()?;
    let (fees, no_fees) = (dev.upload(&[1u32, 20])?, dev.upload::<u32>(&[])?);
    let mut prices = dev.upload(&[100u32, 200, 300])?;
    let (mut receipts, mut nothing) = (dev.zeros::<u32>(2)?, dev.zeros::<u32>(0)?);

    charge::launch(&dev, 3, &fees, &mut prices, &mut receipts)?;
    charge::launch(&dev, 3, &no_fees, &mut prices, &mut nothing)?;
    charge::launch(&dev, 3, fees.slice(2..2), &mut prices, receipts.slice_mut(1..1))?;
    charge::launch(&dev, 0, &fees, &mut prices, &mut receipts)?;
    charge::launch(&dev, 0, &no_fees, &mut nothing, &mut receipts)?;
    charge::launch(&dev, 3, fees.slice(0..1), &mut prices, &mut nothing)?;

    assert_eq!(prices.to_vec()?, [122, 222, 322]);
    assert_eq!(receipts.to_vec()?, [121, 221]);
    assert_eq!((no_fees.len(), nothing.len()), (0, 0));
    assert!(no_fees.to_vec()?.is_empty() && nothing.to_vec()?.is_empty());

    // However an empty buffer is stored, it has no element 0.
    assert!(charge::launch(&dev, 1, &fees, &mut nothing, &mut receipts).is_err());
    Ok(())
}
