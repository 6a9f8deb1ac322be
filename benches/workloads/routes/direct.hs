module Routes (Route (..), IntIntPair (..), create, reachable, best, learnedFrom, announce, withdraw) where

import Control.Monad (mfilter, (<$!>))
import Data.Bits (shiftL)
import Data.IORef
import Data.Int (Int32)
import qualified Data.IntMap.Strict as IntMap
import qualified Data.Set as Set

data Route = Route !Int32 !Int32 !Int32 !Int32
    deriving (Eq, Ord)

data IntIntPair = IntIntPair !Int32 !Int32
    deriving (Eq, Ord)

type Groups a = IORef (IntMap.IntMap (Set.Set a))

-- | Each network's costs and peers, and each peer's routes.
data Routes = Routes {offers :: !(Groups IntIntPair), learned :: !(Groups Route)}

create :: IO Routes
create = Routes <$> newIORef IntMap.empty <*> newIORef IntMap.empty

network :: Int32 -> Int32 -> Int
network prefix bits = fromIntegral prefix `shiftL` 32 + fromIntegral bits

reachable :: Routes -> Int32 -> Int32 -> IO Bool
reachable table prefix bits = IntMap.member (network prefix bits) <$!> readIORef (offers table)

best :: Routes -> Int32 -> Int32 -> IO IntIntPair
best table prefix bits = Set.findMin . (IntMap.! network prefix bits) <$!> readIORef (offers table)

learnedFrom :: Routes -> Int32 -> (Route -> IO ()) -> IO ()
learnedFrom table peer callback = mapM_ (mapM_ callback) . IntMap.lookup (fromIntegral peer) =<< readIORef (learned table)

join, leave :: Ord a => Groups a -> Int -> a -> IO ()
join groups key item = modifyIORef' groups (IntMap.insertWith (const (Set.insert item)) key (Set.singleton item))
leave groups key item = modifyIORef' groups (IntMap.update (mfilter (not . null) . Just . Set.delete item) key)

announce, withdraw :: Routes -> Route -> IO ()
announce table r@(Route prefix bits peer cost) = do
    join (offers table) (network prefix bits) (IntIntPair cost peer)
    join (learned table) (fromIntegral peer) r
withdraw table r@(Route prefix bits peer cost) = do
    leave (offers table) (network prefix bits) (IntIntPair cost peer)
    leave (learned table) (fromIntegral peer) r
