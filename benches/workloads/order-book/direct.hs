module OrderBook
    ( module Handle, Side (..), OrderVal (..), create, find, bestBid, bestAsk, depth, place, fill, cancel
    ) where

import Control.Monad ((<$!>))
import Data.IORef
import Data.Int (Int32, Int64)
import qualified Data.IntMap.Strict as IntMap
import Handle

data Side = Buy | Sell

data OrderVal = OrderVal !Int64 !Side !Int32 !Int32

type Order = Handle OrderVal

-- | How many orders have one price, and their quantity.
data Level = Level !Int32 !Int32

type Levels = IORef (IntMap.IntMap Level)

data OrderBook = OrderBook {byId :: !(IORef (IntMap.IntMap Order)), bids :: !Levels, asks :: !Levels}

create :: IO OrderBook
create = OrderBook <$> newIORef IntMap.empty <*> newIORef IntMap.empty <*> newIORef IntMap.empty

levels :: OrderBook -> Side -> Levels
levels book Buy = bids book
levels book Sell = asks book

find :: OrderBook -> Int64 -> IO Order
find book own = IntMap.findWithDefault Null (fromIntegral own) <$!> readIORef (byId book)

bestBid, bestAsk :: OrderBook -> IO Int32
bestBid book = maybe 0 (fromIntegral . fst) . IntMap.lookupMax <$!> readIORef (bids book)
bestAsk book = maybe 0 (fromIntegral . fst) . IntMap.lookupMin <$!> readIORef (asks book)

depth :: OrderBook -> Side -> Int32 -> Int32 -> IO Int32
depth book side low high =
    IntMap.foldl' (\total (Level _ quantity) -> total + quantity) 0 . within <$!> readIORef (levels book side)
  where
    within = fst . IntMap.split (fromIntegral high + 1) . snd . IntMap.split (fromIntegral low - 1)

shift :: OrderBook -> Side -> Int32 -> Int32 -> Int32 -> IO ()
shift book side price orders quantity = modifyIORef' (levels book side) (IntMap.alter shifted (fromIntegral price))
  where
    shifted Nothing = Just (Level orders quantity)
    shifted (Just (Level count total))
        | count + orders == 0 = Nothing
        | otherwise = Just (Level (count + orders) (total + quantity))

place, cancel :: OrderBook -> Order -> IO ()
place book o = do
    OrderVal own side price quantity <- readHandle o
    modifyIORef' (byId book) (IntMap.insert (fromIntegral own) o)
    shift book side price 1 quantity
cancel book o = do
    OrderVal own side price quantity <- readHandle o
    modifyIORef' (byId book) (IntMap.delete (fromIntegral own))
    shift book side price (-1) (-quantity)

fill :: OrderBook -> Order -> Int32 -> IO ()
fill book o filled = do
    OrderVal own side price quantity <- readHandle o
    writeHandle o (OrderVal own side price (quantity - filled))
    shift book side price 0 (-filled)
