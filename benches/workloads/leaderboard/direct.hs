module Leaderboard (module Handle, PlayerVal (..), create, rank, scoreAt, between, enter, award, quit) where

import Control.Monad (when, (<$!>))
import Data.IORef
import Data.Int (Int32)
import qualified Data.Set as Set
import Data.Set.Internal (Set (..))
import Handle

data PlayerVal = PlayerVal !Int32 !Int32

type Player = Handle PlayerVal

data Entry = Entry !Int32 !Player
    deriving (Eq, Ord)

-- | A `Set` knows the sizes of its subtrees. Walking it allocates nothing, where `split` would.
type Leaderboard = IORef (Set Entry)

create :: IO Leaderboard
create = newIORef Set.empty

rank, scoreAt :: Leaderboard -> Int32 -> IO Int32
rank board score = fromIntegral . above 1 <$!> readIORef board
  where
    above count Tip = count
    above count (Bin _ (Entry own _) lower higher)
        | own > score = above (count + 1 + Set.size higher) lower
        | otherwise = above count higher
scoreAt board place = do
    entries <- readIORef board
    let at = Set.size entries - 1 - fromIntegral place
    pure $! if at < 0 || place < 0 then 0 else case Set.elemAt at entries of Entry score _ -> score

between :: Leaderboard -> Int32 -> Int32 -> (Player -> IO ()) -> IO ()
between board low high callback = visit =<< readIORef board
  where
    visit Tip = pure ()
    visit (Bin _ (Entry score player) lower higher) = do
        when (score >= low) (visit lower)
        when (score >= low && score <= high) (callback player)
        when (score <= high) (visit higher)

enter, quit :: Leaderboard -> Player -> IO ()
enter board p = readHandle p >>= \(PlayerVal _ score) -> modifyIORef' board (Set.insert (Entry score p))
quit board p = readHandle p >>= \(PlayerVal _ score) -> modifyIORef' board (Set.delete (Entry score p))

award :: Leaderboard -> Player -> Int32 -> IO ()
award board p points = do
    quit board p
    PlayerVal own score <- readHandle p
    writeHandle p (PlayerVal own (score + points))
    enter board p
