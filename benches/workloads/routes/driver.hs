import Control.Monad (forM, forM_, when)
import Data.Bits (shiftL, shiftR, xor, (.|.))
import Data.Int (Int32)
import Routes
import Workload

peers :: Int32
peers = 32

data Offer = Offer !Int32 !Int32 !Int32

data Step = Announce !Offer | Withdraw !Offer | Forward !Int32 | Dump !Int32

addressOf :: Int32 -> Int32
addressOf network =
    fromIntegral (scramble (fromIntegral (network `quot` 16)) `rem` 0x7f000) `shiftL` 12 .|. (network `rem` 16) `shiftL` 8

masked :: Int32 -> Int32 -> Int32
masked address bits = address `shiftR` free `shiftL` free
  where
    free = 32 - fromIntegral bits

routeOf :: Offer -> Route
routeOf (Offer network peer cost) = Route (masked (addressOf network) bits) bits peer cost
  where
    bits = 16 + 4 * min 2 (network `rem` 8)

plan :: Int32 -> IO [Step]
plan elements = do
    announced <- newPool
    fmap concat . forM [0 .. 2 * elements - 1] $ \i -> do
        offer <- Offer <$> roll (elements `quot` 3) <*> skewed peers <*> roll 100
        put announced offer
        let forward = Forward . addressOf <$> roll (elements `quot` 2)
            dump = [Dump <$> roll peers | i `rem` (elements `quot` 16) == 0]
            churn = [Withdraw <$> draw announced, forward, forward] ++ dump
        (Announce offer :) <$> sequence (if i >= elements then churn else [])

replay :: Int32 -> [Step] -> IO ()
replay _ steps = do
    table <- create
    let forward address bits = do
            known <- reachable table (masked address bits) bits
            if known then do
                IntIntPair _ peer <- best table (masked address bits) bits
                answer peer
            else
                when (bits > 16) (forward address (bits - 4))
    forM_ steps $ \step -> case step of
        Announce offer -> announce table (routeOf offer)
        Withdraw offer -> withdraw table (routeOf offer)
        Forward address -> forward address 24
        Dump peer -> learnedFrom table peer (\(Route prefix _ _ cost) -> member (prefix `xor` cost))
    weigh table

main :: IO ()
main = race plan replay
