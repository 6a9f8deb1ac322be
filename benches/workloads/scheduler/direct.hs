module Scheduler
    ( module Handle, Phase (..), JobVal (JobVal), create, backlog, next, coresInUse, submit, start, reschedule, retire
    ) where

import Control.Monad (when, (<$!>))
import Data.IORef
import Data.Int (Int32)
import qualified Data.IntMap.Strict as IntMap
import Data.Maybe (fromMaybe)
import qualified Data.Set as Set
import Handle

data Phase = Ready | Running
    deriving (Eq)

data JobVal = JobVal {own, queue, user, deadline, cores :: !Int32, phase :: !Phase}

type Job = Handle JobVal

data Entry = Entry !Int32 !Int32 !Job
    deriving (Eq, Ord)

data Scheduler = Scheduler {ready :: !(IORef (IntMap.IntMap (Set.Set Entry))), inUse :: !(IORef (IntMap.IntMap Int32))}

create :: IO Scheduler
create = Scheduler <$> newIORef IntMap.empty <*> newIORef IntMap.empty

waiting :: Scheduler -> Int32 -> IO (Set.Set Entry)
waiting scheduler wanted = IntMap.findWithDefault Set.empty (fromIntegral wanted) <$!> readIORef (ready scheduler)

backlog, coresInUse :: Scheduler -> Int32 -> IO Int32
backlog scheduler wanted = fromIntegral . Set.size <$!> waiting scheduler wanted
coresInUse scheduler wanted = IntMap.findWithDefault 0 (fromIntegral wanted) <$!> readIORef (inUse scheduler)

next :: Scheduler -> Int32 -> IO Job
next scheduler wanted = (\(Entry _ _ job) -> job) . Set.findMin <$!> waiting scheduler wanted

alter :: Scheduler -> JobVal -> (Set.Set Entry -> Set.Set Entry) -> IO ()
alter scheduler job change =
    modifyIORef' (ready scheduler) (IntMap.alter (Just . change . fromMaybe Set.empty) (fromIntegral (queue job)))

count :: Int32 -> (Entry -> Set.Set Entry -> Set.Set Entry) -> Scheduler -> Job -> IO ()
count sign change scheduler j = do
    job <- readHandle j
    case phase job of
        Ready -> alter scheduler job (change (Entry (deadline job) (own job) j))
        Running -> modifyIORef' (inUse scheduler) (IntMap.insertWith (+) (fromIntegral (user job)) (sign * cores job))

submit, retire, start :: Scheduler -> Job -> IO ()
submit = count 1 Set.insert
retire = count (-1) Set.delete
start scheduler j = do
    retire scheduler j
    readHandle j >>= \job -> writeHandle j job {phase = Running}
    submit scheduler j

reschedule :: Scheduler -> Job -> Int32 -> IO ()
reschedule scheduler j later = do
    job <- readHandle j
    when (phase job == Ready) $
        alter scheduler job (Set.insert (Entry later (own job) j) . Set.delete (Entry (deadline job) (own job) j))
    writeHandle j job {deadline = later}
